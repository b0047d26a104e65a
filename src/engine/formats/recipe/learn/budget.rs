//! Work is counted and not timed, so the same samples give the same draft on any machine.

/// A signature check takes as long as hashing about this many bytes.
const CHECK: usize = 8192;
/// Writing a byte of JSON takes as long as hashing this many.
const WRITING: usize = 3;

pub struct CheckBudget<'a> {
    /// In bytes hashed.
    left: usize,
    checks_made: usize,
    should_stop: &'a dyn Fn() -> bool,
}

impl<'a> CheckBudget<'a> {
    pub fn new(checks: usize, should_stop: &'a dyn Fn() -> bool) -> Self {
        Self {
            left: checks.saturating_mul(CHECK),
            checks_made: 0,
            should_stop,
        }
    }

    /// Pays for writing and checking texts of this length. It is false if too little was left.
    pub fn spend(&mut self, length: usize, writes: usize, checks: usize) -> bool {
        let writing = writes.saturating_mul(length.saturating_mul(WRITING));
        let work = writing.saturating_add(checks.saturating_mul(CHECK + length));
        self.left = self.left.saturating_sub(work);
        if self.is_spent() {
            return false;
        }
        self.checks_made += checks;
        true
    }

    /// Runs `work` with no more than this many checks of what is left.
    pub fn with_share<T>(&mut self, checks: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let held_back = self.left.saturating_sub(checks * CHECK);
        self.left -= held_back;
        let result = work(self);
        self.left += held_back;
        result
    }

    pub fn is_spent(&self) -> bool {
        self.left == 0 || (self.should_stop)()
    }

    pub fn checks_made(&self) -> usize {
        self.checks_made
    }
}
