//! A pointcut's pattern matches what an exhaustive matcher says that it does.

#![no_main]

use objrt::prelude::*;

/// Tracks every length of prefix of `name` that the pattern so far can match.
fn matches(pattern: &[u8], name: &[u8]) -> bool {
    let mut reached = vec![false; name.len() + 1];
    reached[0] = true;
    for &byte in pattern {
        let step = |end: usize| match byte {
            b'*' => reached[..=end].contains(&true),
            _ => end > 0 && reached[end - 1] && name[end - 1] == byte,
        };
        reached = (0..=name.len()).map(step).collect();
    }
    reached[name.len()]
}

libfuzzer_sys::fuzz_target!(|input: (&str, &str)| {
    let (pattern, name) = input;
    // Selectors are permanent, so long ones would only fill the memory.
    if name.len() > 48 || pattern.len() > 48 {
        return;
    }
    let (class, selector) = (Object::class(), Sel::new(name));
    let first_word = name.split(':').next().unwrap_or_default();
    let fn_name = class.instance_method(selector).and_then(|method| method.name());
    let by_name = [first_word].into_iter().chain(fn_name).filter(|_| !pattern.contains(':'));
    let expected =
        by_name.chain([name]).any(|name| matches(pattern.trim().as_bytes(), name.as_bytes()));
    let has = |pointcut: Pointcut| pointcut.matches(class, selector);

    assert_eq!(has(Pointcut::all().named(pattern)), expected);
    assert_eq!(has(Pointcut::all().except(pattern)), !expected);
});
