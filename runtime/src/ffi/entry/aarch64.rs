//! The entry points for AArch64.
//!
//! A large result's address is in `x8`, which is no argument register, so one entry point serves
//! every result. The class is in `x16`, the key in `x9` and the position in `x10`.

use std::arch::naked_asm;
use std::mem::offset_of;

use super::{Super, Via, miss};
use crate::Sel;
use crate::raw::{ClassData, Code};
use crate::sync::Table;

// `ldar` takes no offset, and `cbz` no value to compare with.
const _: () = assert!(Table::<Code>::LAYOUT.key == 0 && Table::<Code>::LAYOUT.vacant == 0);

/// `$start` leaves the receiver in `x0` and the class in `x16`, or jumps to `5f` for nil or to `4f`
/// to let the lookup complain.
macro_rules! entry {
    ($name:ident, $via:expr, [$($start:expr),*] $(, $($operands:tt)*)?) => {
        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        unsafe extern "C-unwind" fn $name() {
            naked_asm!(
                ".cfi_startproc",
                // `bti c`, which is a no-op where branch targets are not enforced.
                "hint #34",
                $($start,)*
                "add x9, x1, #{via}",
                "mov x10, x9",
                "add x13, x16, #{mask}",
                "add x14, x16, #{buckets}",
                "2:",
                "ldar x11, [x13]",
                "ldar x12, [x14]",
                "and x11, x11, x10",
                "add x12, x12, x11",
                "ldar x11, [x12]",
                "cmp x11, x9",
                "b.ne 3f",
                "add x12, x12, #{value}",
                "ldar x17, [x12]",
                "br x17",

                // A collision, unless the bucket is vacant.
                "3:",
                "cbz x11, 4f",
                "movz x11, #({stride} & 0xffff)",
                "movk x11, #({stride} >> 16), lsl #16",
                "add x10, x10, x11",
                "b 2b",

                // A miss.
                "4:",
                "stp x29, x30, [sp, #-224]!",
                ".cfi_def_cfa_offset 224",
                ".cfi_offset x29, -224",
                ".cfi_offset x30, -216",
                "mov x29, sp",
                "stp x0, x1, [sp, #16]",
                "stp x2, x3, [sp, #32]",
                "stp x4, x5, [sp, #48]",
                "stp x6, x7, [sp, #64]",
                "str x8, [sp, #80]",
                "stp q0, q1, [sp, #96]",
                "stp q2, q3, [sp, #128]",
                "stp q4, q5, [sp, #160]",
                "stp q6, q7, [sp, #192]",
                "mov x2, x16",
                "mov w3, #{via}",
                "bl {miss}",
                "mov x17, x0",
                "ldp x0, x1, [sp, #16]",
                "ldp x2, x3, [sp, #32]",
                "ldp x4, x5, [sp, #48]",
                "ldp x6, x7, [sp, #64]",
                "ldr x8, [sp, #80]",
                "ldp q0, q1, [sp, #96]",
                "ldp q2, q3, [sp, #128]",
                "ldp q4, q5, [sp, #160]",
                "ldp q6, q7, [sp, #192]",
                "ldp x29, x30, [sp], #224",
                ".cfi_def_cfa_offset 0",
                ".cfi_restore x29",
                ".cfi_restore x30",
                "cbz x17, 5f",
                "br x17",

                "5:",
                "b {return_zero}",
                ".cfi_endproc",
                ".p2align 6",
                mask = const offset_of!(ClassData, code) + Table::<Code>::LAYOUT.mask,
                buckets = const offset_of!(ClassData, code) + Table::<Code>::LAYOUT.buckets,
                value = const Table::<Code>::LAYOUT.value,
                stride = const Table::<Code>::LAYOUT.stride,
                via = const $via as u32,
                miss = sym miss,
                return_zero = sym return_zero,
                $($($operands)*)?
            )
        }
    };
}

// An object is its class pointer.
entry!(objrt_msgSend, Via::Receiver, ["cbz x0, 5f", "ldar x16, [x0]"]);
entry!(
    objrt_msgSendSuper,
    Via::Super,
    [
        "cbz x0, 5f",
        "ldr x16, [x0, #{class}]",
        "ldr x0, [x0, #{receiver}]",
        "cbz x0, 5f",
        "cbz x16, 4f"
    ],
    class = const offset_of!(Super, class),
    receiver = const offset_of!(Super, receiver)
);

/// What a lookup gives once its message has failed.
pub(super) fn after_failure(_: Option<Sel>) -> *const () {
    return_zero as _
}

#[unsafe(naked)]
pub(super) extern "C" fn return_zero() {
    naked_asm!(
        ".cfi_startproc",
        "hint #34",
        "mov x0, #0",
        "mov x1, #0",
        "movi d0, #0",
        "movi d1, #0",
        "movi d2, #0",
        "movi d3, #0",
        "ret",
        ".cfi_endproc",
    )
}
