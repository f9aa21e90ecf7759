//! The kiosk's log: two files of bounded size, with the time on every line.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(Clone)]
pub struct RotatingLog {
    current: PathBuf,
    older: PathBuf,
}

impl RotatingLog {
    pub fn in_folder(folder: &Path) -> Self {
        Self { current: folder.join("log.txt"), older: folder.join("log.older.txt") }
    }

    /// Also to standard error. Neither a full disk nor a closed terminal stops the show.
    pub fn note(&self, line: &str) {
        // File names and OSC messages must not forge lines or steer a terminal.
        let line = line.trim_end().replace(char::is_control, " ");
        writeln!(io::stderr(), "{line}").ok();
        self.append(&line).ok();
    }

    /// Opens the file for each line, so that it may be deleted at any time.
    fn append(&self, line: &str) -> io::Result<()> {
        let entry = format!("{} {line}\n", timestamp());
        if fs::metadata(&self.current).is_ok_and(|file| file.len() + entry.len() as u64 > MAX_FILE_BYTES) {
            fs::rename(&self.current, &self.older)?;
        }
        File::options().create(true).append(true).open(&self.current)?.write_all(entry.as_bytes())
    }
}

/// Now, in UTC.
pub fn timestamp() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now().max(SystemTime::UNIX_EPOCH)).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn five_mebibytes_leave_two_files_that_end_with_the_newest_lines() {
        let folder = tempfile::tempdir().unwrap();
        let rotating_log = RotatingLog::in_folder(folder.path());
        (0..5000).for_each(|number| rotating_log.append(&format!("{number:1024}")).unwrap());
        let [older, current] =
            [&rotating_log.older, &rotating_log.current].map(|file| fs::read_to_string(file).unwrap());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
        assert!(older.len().max(current.len()) <= 1 << 20);
        let numbers = older.lines().chain(current.lines()).map(|line| line[20..].trim().parse::<u32>().unwrap());
        assert!(numbers.eq(3006..5000));
    }
}
