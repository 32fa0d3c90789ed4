//! Seeing what a server logs and captures.

use std::cell::RefCell;
use std::io;
use std::sync::{Arc, Mutex, Once};

use callspec::{CallInfo, ErrorCapture, Internal};

thread_local! {
    static LOG: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// What `tracing` is told on this thread from now on, as its usual subscriber prints it.
///
/// One subscriber serves the whole process. With one for each test, tracing's cache of which events
/// are wanted would make tests on other threads lose theirs.
#[derive(Debug)]
pub struct Log(());

impl Log {
    /// Starts to record.
    pub fn start() -> Self {
        static INSTALL: Once = Once::new();
        INSTALL.call_once(|| {
            tracing_subscriber::fmt().with_ansi(false).without_time().with_writer(|| Log(())).init()
        });
        LOG.set(Some(String::new()));
        Self(())
    }

    /// The lines that contain `text`.
    pub fn lines(&self, text: &str) -> Vec<String> {
        LOG.with_borrow(|log| {
            log.iter()
                .flat_map(|log| log.lines())
                .filter(|line| line.contains(text))
                .map(str::to_owned)
                .collect()
        })
    }

    /// The one line that contains `text`.
    #[track_caller]
    pub fn line(&self, text: &str) -> String {
        let mut lines = self.lines(text);
        assert_eq!(lines.len(), 1, "lines with {text:?} in {:#?}", self.lines(""));
        lines.remove(0)
    }
}

impl io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        LOG.with_borrow_mut(|log| {
            log.iter_mut().for_each(|log| log.push_str(&String::from_utf8_lossy(bytes)))
        });
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A capture that keeps each cause, and numbers them `trace-1`, `trace-2` and so on.
#[derive(Clone, Debug, Default)]
pub struct Captures(Arc<Mutex<Vec<String>>>);

impl Captures {
    /// The causes so far.
    pub fn all(&self) -> Vec<String> {
        self.0.lock().expect("no panic under the lock").clone()
    }
}

impl ErrorCapture for Captures {
    fn capture(&self, error: &Internal, _: &CallInfo) -> String {
        let mut causes = self.0.lock().expect("no panic under the lock");
        causes.push(format!("{error:#}"));
        format!("trace-{}", causes.len())
    }
}
