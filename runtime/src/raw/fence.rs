//! A pair of fences that together order as two `SeqCst` fences do, for a protocol whose one side
//! runs far more often than the other.
//!
//! On Linux, the heavy fence has the kernel interrupt the process's other running threads, so the
//! light one need only restrain the compiler. Elsewhere both are ordinary fences.

use std::sync::Once;
use std::sync::atomic::{self, AtomicBool, Ordering};

/// Settled by `prepare`, before any light fence.
static IS_ASYMMETRIC: AtomicBool = AtomicBool::new(false);

/// Without this, light fences are ordinary ones.
pub(crate) fn prepare() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| IS_ASYMMETRIC.store(membarrier(Command::Register), Ordering::Relaxed));
}

#[inline(always)]
pub(crate) fn light() {
    match IS_ASYMMETRIC.load(Ordering::Relaxed) {
        true => atomic::compiler_fence(Ordering::SeqCst),
        false => atomic::fence(Ordering::SeqCst),
    }
}

/// Returns false if there was no fence, because a sandbox has since forbidden the system call.
#[must_use]
pub(crate) fn heavy() -> bool {
    prepare();
    atomic::fence(Ordering::SeqCst);
    !IS_ASYMMETRIC.load(Ordering::Relaxed) || membarrier(Command::Fence)
}

enum Command {
    Register,
    Fence,
}

#[cfg(all(target_os = "linux", not(miri)))]
fn membarrier(command: Command) -> bool {
    let command = match command {
        Command::Register => libc::MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED,
        Command::Fence => libc::MEMBARRIER_CMD_PRIVATE_EXPEDITED,
    };
    // SAFETY: the call takes three integers, and touches none of the process's memory.
    unsafe { libc::syscall(libc::SYS_membarrier, command, 0, 0) == 0 }
}

#[cfg(not(all(target_os = "linux", not(miri))))]
fn membarrier(_: Command) -> bool {
    false
}
