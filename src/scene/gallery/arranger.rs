//! Keeps an arrangement up to date with the folder, the settings and the visitor's choice.

use std::sync::Arc;
use std::sync::mpsc::Receiver;

use super::arrangement::{Arrange, Arrangement, Request};
use crate::core::background::spawn_in_background;
use crate::media::album::{Catalogue, PhotoLibrary};

pub struct Arranger {
    pub request: Request,
    pub arrangement: Arrangement,
    /// The photos that failed to load.
    pub broken: Vec<usize>,
    library: Arc<PhotoLibrary>,
    /// A live one works in the background. Any other answers at once, so that a replay is the same every time.
    is_live: bool,
    /// Whether it takes up changes to the folder.
    pub follows: bool,
    /// What the newest arrangement, finished or not, is made from.
    started: (Request, u64),
    running: Option<Receiver<Arrangement>>,
}

impl Arranger {
    /// This may read every photo's header, so it belongs on no thread that draws.
    pub fn new(library: Arc<PhotoLibrary>, request: Request, is_live: bool) -> Self {
        read_dates_for(&library, &request);
        let edition = library.edition();
        let arrangement = Arrangement::new(library.catalogue().into(), &request);
        if arrangement.order.is_empty() && arrangement.catalogue.album.len() > 0 {
            log::warn!("no photo matches the filter \"{}\", so there is only terrain", request.filter);
        }
        let (started, broken) = ((request.clone(), edition), library.broken());
        Self { request, arrangement, broken, library, is_live, follows: is_live, started, running: None }
    }

    /// Returns the arrangement that a newer one has just replaced.
    pub fn poll(&mut self) -> Option<Arrangement> {
        if self.running.is_none()
            && (self.request != self.started.0 || self.follows && self.library.edition() != self.started.1)
        {
            if !self.is_live
                && (&self.request.filter, self.request.arrange) != (&self.started.0.filter, self.started.0.arrange)
            {
                read_dates_for(&self.library, &self.request);
            }
            let (library, request, edition) = (self.library.clone(), self.request.clone(), self.library.edition());
            let kept: Option<Arc<Catalogue>> = (edition == self.started.1).then(|| self.arrangement.catalogue.clone());
            (self.started, self.broken) = ((request.clone(), edition), library.broken());
            let arrange = move || Arrangement::new(kept.unwrap_or_else(|| library.catalogue().into()), &request);
            if !self.is_live {
                return Some(std::mem::replace(&mut self.arrangement, arrange()));
            }
            self.running = Some(spawn_in_background(arrange));
        }
        let newer = self.running.as_ref()?.try_recv().ok()?;
        self.running = None;
        Some(std::mem::replace(&mut self.arrangement, newer))
    }
}

fn read_dates_for(library: &PhotoLibrary, request: &Request) {
    if request.arrange == Arrange::Date || !request.filter.is_empty() {
        library.read_own_dates();
    }
}
