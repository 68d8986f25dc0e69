//! A plugin that uses none of the host's libraries, and so has a runtime of its own.

objrt::plugin!();

#[objrt::objc_class]
struct Hermit;
