//! Fork-join makes a group at each call. One whose members all ended well is as good as new, so a worker keeps it,
//! spent tickets and all.

use super::Group;
use crate::{
    abi::TP_GROUP_COLLECT,
    executor::{Executor, Shelf, with_any_desk},
    os::sanitizer,
    sync::{Arc, Relaxed},
};

/// A group with more spent tickets than this is not worth their memory.
const MOST_TICKETS: usize = 8;

/// A shelf for groups without flags, and one for those that cancel on failure.
#[derive(Default)]
struct Spares([Shelf<Group>; 2]);

impl Spares {
    fn with_flags(&self, flags: u32) -> Option<&Shelf<Group>> {
        (flags & TP_GROUP_COLLECT == 0).then(|| &self.0[usize::from(flags != 0)])
    }
}

impl Drop for Spares {
    fn drop(&mut self) {
        self.0.iter().flat_map(|shelf| std::iter::from_fn(|| shelf.take())).for_each(|group| group.close());
    }
}

#[inline]
pub fn take(executor: &Executor, flags: u32) -> Option<Arc<Group>> {
    executor.with_desk(|desk| desk?.extension::<Spares>()?.with_flags(flags)?.take())
}

/// Gives the group back if it cannot be reused.
#[inline]
pub fn keep(group: Arc<Group>) -> Option<Arc<Group>> {
    with_any_desk(|desk| {
        let desk = desk.filter(|desk| desk.serves(&group.executor) && is_as_new(&group));
        match desk.and_then(|desk| desk.extension::<Spares>()?.with_flags(group.flags)) {
            Some(shelf) => shelf.keep(group),
            None => Some(group),
        }
    })
}

fn is_as_new(group: &Arc<Group>) -> bool {
    // The sanitizer would take it for the same group, and so order unrelated tasks.
    if !group.is_all_well() || sanitizer::is_present() {
        return false;
    }
    // Any other reference could belong to a submit that is still under way.
    let tickets = group.listed.load(Relaxed);
    tickets <= MOST_TICKETS && Arc::count(group) == 1 + tickets
}
