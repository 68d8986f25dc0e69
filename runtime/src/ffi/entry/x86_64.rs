//! The entry points for x86-64 System V, where every load acquires.
//!
//! Only `r10` and `r11` are free: `al` counts a variadic call's vector arguments.

use std::arch::naked_asm;
use std::mem::offset_of;
use std::ptr;

use super::{Super, Via, miss};
use crate::Sel;
use crate::raw::{ClassData, Code};
use crate::sync::{Interner, Table};

/// `$start` leaves the receiver in `$this` and the class in `r10`, or jumps to `5f` for nil or to
/// `4f` to have `miss` report a null class. `$zero` makes the result of a send to nil.
macro_rules! entry {
    (
        $name:ident($this:literal, $sel:literal), $via:expr, $zero:expr,
        [$($start:expr),*] $(, $($operands:tt)*)?
    ) => {
        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        unsafe extern "C-unwind" fn $name() {
            naked_asm!(
                ".cfi_startproc",
                // C calls this through a pointer, which indirect branch tracking allows only here.
                "endbr64",
                $($start,)*
                // The selector's register holds the cache key until the probe is over.
                concat!("add ", $sel, ", {via}"),
                "mov r11, [r10 + {mask}]",
                concat!("and r11, ", $sel),
                "add r11, [r10 + {buckets}]",
                concat!("cmp ", $sel, ", [r11 + {key}]"),
                "jne 2f",
                "6:",
                concat!("sub ", $sel, ", {via}"),
                "jmp qword ptr [r11 + {value}]",

                // A collision, unless the bucket is vacant. The position is kept in the red zone.
                "2:",
                concat!("mov [rsp - 8], ", $sel),
                "3:",
                "cmp qword ptr [r11 + {key}], {vacant}",
                "je 7f",
                "add qword ptr [rsp - 8], {stride}",
                "mov r11, [r10 + {mask}]",
                "and r11, [rsp - 8]",
                "add r11, [r10 + {buckets}]",
                concat!("cmp ", $sel, ", [r11 + {key}]"),
                "je 6b",
                "jmp 3b",
                "7:",
                concat!("sub ", $sel, ", {via}"),

                // A miss. With the return address, the frame is a multiple of 16 bytes.
                "4:",
                "sub rsp, 184",
                ".cfi_adjust_cfa_offset 184",
                ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
                "movaps [rsp + 16 * \\n], xmm\\n",
                ".endr",
                "mov [rsp + 128], rdi",
                "mov [rsp + 136], rsi",
                "mov [rsp + 144], rdx",
                "mov [rsp + 152], rcx",
                "mov [rsp + 160], r8",
                "mov [rsp + 168], r9",
                "mov [rsp + 176], rax",
                concat!("mov rdi, ", $this),
                concat!("mov rsi, ", $sel),
                "mov rdx, r10",
                "mov ecx, {via}",
                "call {miss}",
                "mov r11, rax",
                ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
                "movaps xmm\\n, [rsp + 16 * \\n]",
                ".endr",
                "mov rdi, [rsp + 128]",
                "mov rsi, [rsp + 136]",
                "mov rdx, [rsp + 144]",
                "mov rcx, [rsp + 152]",
                "mov r8, [rsp + 160]",
                "mov r9, [rsp + 168]",
                "mov rax, [rsp + 176]",
                "add rsp, 184",
                ".cfi_adjust_cfa_offset -184",
                "test r11, r11",
                "jz 5f",
                "jmp r11",

                "5:",
                $zero,
                "ret",
                ".cfi_endproc",
                // A hit then stays in one cache line.
                ".p2align 6",
                mask = const offset_of!(ClassData, code) + Table::<Code>::LAYOUT.mask,
                buckets = const offset_of!(ClassData, code) + Table::<Code>::LAYOUT.buckets,
                key = const Table::<Code>::LAYOUT.key,
                value = const Table::<Code>::LAYOUT.value,
                vacant = const Table::<Code>::LAYOUT.vacant,
                stride = const Table::<Code>::LAYOUT.stride,
                via = const $via as u32,
                miss = sym miss,
                $($($operands)*)?
            )
        }
    };
}

/// The ordinary and the `super` entry point for one way of returning a result.
macro_rules! entries {
    ($send:ident, $send_super:ident, ($this:literal, $sel:literal), $zero:expr) => {
        entry!($send($this, $sel), Via::Receiver, $zero, [
            concat!("test ", $this, ", ", $this),
            "jz 5f",
            // An object starts with its class pointer.
            concat!("mov r10, [", $this, "]")
        ]);
        entry!($send_super($this, $sel), Via::Super, $zero, [
            concat!("test ", $this, ", ", $this),
            "jz 5f",
            concat!("mov r10, [", $this, " + {class}]"),
            concat!("mov ", $this, ", [", $this, " + {receiver}]"),
            concat!("test ", $this, ", ", $this),
            "jz 5f",
            "test r10, r10",
            "jz 4f"
        ], class = const offset_of!(Super, class), receiver = const offset_of!(Super, receiver));
    };
}

/// Sets `rax`, and clears the other registers that can hold a result.
macro_rules! zero_registers {
    ($rax:literal) => {
        concat!($rax, "\n xor edx, edx\n xorps xmm0, xmm0\n xorps xmm1, xmm1")
    };
}

entries!(objrt_msgSend, objrt_msgSendSuper, ("rdi", "rsi"), zero_registers!("xor eax, eax"));
// The result's address comes first, and is returned. Its size is unknown, so it is not written.
entries!(objrt_msgSend_stret, objrt_msgSendSuper_stret, ("rsi", "rdx"), "mov rax, rdi");

/// What a lookup gives for nil. The first argument is nil or a result's address, and `rax` must be
/// the same either way.
#[unsafe(naked)]
pub(super) extern "C" fn return_zero() {
    naked_asm!(".cfi_startproc", "endbr64", zero_registers!("mov rax, rdi"), "ret", ".cfi_endproc")
}

/// The addresses of the selectors for which a lookup has failed.
static FAILED: Interner<usize> = Interner::new();

/// What a lookup gives once its message has failed.
///
/// The first argument of the call is then a receiver or a result's address. Only the second tells
/// which: it is the selector, unless that address has moved the receiver into its place.
#[cold]
pub(super) fn after_failure(selector: Option<Sel>) -> *const () {
    extern "C" fn result_address(first: *mut (), second: usize) -> *mut () {
        FAILED.get(second, |&own| own == second).map_or(first, |_| ptr::null_mut())
    }

    #[unsafe(naked)]
    extern "C" fn failed() {
        naked_asm!(
            ".cfi_startproc",
            "endbr64",
            "sub rsp, 8",
            ".cfi_adjust_cfa_offset 8",
            "call {result_address}",
            "add rsp, 8",
            ".cfi_adjust_cfa_offset -8",
            zero_registers!(""),
            "ret",
            ".cfi_endproc",
            result_address = sym result_address,
        )
    }

    let address = selector.map_or(0, Sel::address);
    FAILED.intern(address, |&own| own == address, || address);
    failed as _
}
