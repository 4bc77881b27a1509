//! A progress bar on standard error, which appears once a run has lasted a while.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use refrain_driver::Progress;

const PATIENCE: Duration = Duration::from_millis(400);

pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Bar {
        let style = ProgressStyle::with_template("Checking [{bar:30}] {percent}%");
        let style = style.expect("the template is valid").progress_chars("=> ");
        let bar = ProgressBar::with_draw_target(Some(0), ProgressDrawTarget::hidden());
        Bar(bar.with_style(style).with_finish(ProgressFinish::AndClear))
    }
}

impl Progress for Bar {
    fn expect(&self, count: usize) {
        self.0.inc_length(count as u64);
    }

    fn advance(&self) {
        if self.0.is_hidden() && self.0.elapsed() > PATIENCE {
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.0.inc(1);
    }
}
