//! How far a ZCA has come, which is the one step of a preparation that can take many seconds.
//!
//! The listener belongs to the thread, so that nothing between it and the ZCA need pass it on.

use std::cell::RefCell;
use std::rc::Rc;

type Listener = Option<Rc<dyn Fn(f64)>>;

thread_local! {
    static LISTENER: RefCell<Listener> = const { RefCell::new(None) };
}

/// While `work` runs, `listener` hears what share of each ZCA is done, from 0 to 1.
pub fn watch<T>(listener: impl Fn(f64) + 'static, work: impl FnOnce() -> T) -> T {
    let outer = LISTENER.replace(Some(Rc::new(listener)));
    let result = work();
    LISTENER.set(outer);
    result
}

/// Runs `work` as the stretch `from..to` of the job in hand.
pub(super) fn part<T>(from: f64, to: f64, work: impl FnOnce() -> T) -> T {
    match LISTENER.with_borrow(Clone::clone) {
        Some(whole) => watch(move |share| whole(from + share * (to - from)), work),
        None => work(),
    }
}

pub(super) fn report(done: usize, all: usize) {
    if let Some(listener) = LISTENER.with_borrow(Clone::clone) {
        listener(done as f64 / all as f64);
    }
}
