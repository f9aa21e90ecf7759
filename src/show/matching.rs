//! Tells which scene of an edited file is which scene of the file before.

use std::collections::HashMap;

use super::SceneEntry;

/// The settings that say what a scene shows, as opposed to how.
const CONTENT: [&str; 4] = ["text", "image", "baked", "photos"];

/// For each new scene, the index of the old one that it is, if any.
pub fn match_scenes(old: &[SceneEntry], new: &[SceneEntry]) -> Vec<Option<usize>> {
    let (mut matches, mut is_taken) = (vec![None; new.len()], vec![false; old.len()]);
    // Unchanged scenes go first, and then those with the same content. Equal ones keep their order.
    for counts in [|_: &str| true, |name: &str| CONTENT.contains(&name)] {
        let mut free = HashMap::<_, Vec<_>>::new();
        for index in (0..old.len()).rev().filter(|&index| !is_taken[index]) {
            free.entry(key(&old[index], counts)).or_default().push(index);
        }
        for (matched, scene) in matches.iter_mut().zip(new).filter(|(matched, _)| matched.is_none()) {
            *matched = free.get_mut(&key(scene, counts)).and_then(Vec::pop).inspect(|&index| is_taken[index] = true);
        }
    }
    // A scene with new content is still itself, if as many scenes as before lie between the same two neighbours.
    let mut start = 0;
    while start < new.len() {
        let end = (start..new.len()).find(|&index| matches[index].is_some()).unwrap_or(new.len());
        let old_start = start.checked_sub(1).and_then(|before| matches[before]).map_or(0, |index| index + 1);
        let old_gap = old_start..matches.get(end).copied().flatten().unwrap_or(old.len());
        if old_gap.len() == end - start {
            for (index, old_index) in (start..end).zip(old_gap) {
                let is_same = new[index].kind.name == old[old_index].kind.name
                    && !std::mem::replace(&mut is_taken[old_index], true);
                matches[index] = is_same.then_some(old_index);
            }
        }
        start = end + 1;
    }
    matches
}

fn key(scene: &SceneEntry, counts: fn(&str) -> bool) -> (&str, Vec<(&String, &Vec<String>)>) {
    (scene.kind.name, scene.written.iter().filter(|it| counts(&it.name)).map(|it| (&it.name, &it.values)).collect())
}
