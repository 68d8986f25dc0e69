//! The README's chart: how many times faster than the fastest peer, on a logarithmic scale.

use crate::comparisons::{Comparison, time};

const ROWS: [&str; 11] = [
    "typed call, own",
    "typed call that calls super",
    "typed class method",
    "msg_send!, cached",
    "an imp! that captures",
    "allocate and release",
    "weak upgrade and release",
    "forwarding target",
    "forward_invocation to a target",
    "set an observed property",
    "get by key",
];

const ROW_HEIGHT: usize = 26;
const TOP: usize = 44;

/// Where a ratio is, from the left.
fn x(ratio: f64) -> f64 {
    290.0 + 145.0 * ratio.max(0.35).log10()
}

pub fn draw(comparisons: &[Comparison]) -> String {
    let shown = |row: &&str| comparisons.iter().find(|own| own.row == *row && own.is_against_peer);
    let bars: Vec<_> =
        ROWS.iter().filter_map(shown).filter_map(|own| Some((own, own.rival?))).collect();
    let bottom = TOP + bars.len() * ROW_HEIGHT;
    let mut parts = vec![format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="820" height="{}" font-family="sans-serif" font-size="13" fill="#24292f">
<rect width="100%" height="100%" fill="#fff"/>
<text x="12" y="24" font-size="15" font-weight="bold">Times faster than the fastest Objective-C runtime in the same run</text>"##,
        bottom + 28
    )];
    for ratio in [1.0, 10.0, 100.0] {
        let (x, y) = (x(ratio), bottom + 18);
        parts.push(format!(r##"<path d="M{x} {}V{bottom}" stroke="#d0d7de"/>"##, TOP - 4));
        parts.push(format!(r#"<text x="{x}" y="{y}" text-anchor="middle">{ratio}×</text>"#));
    }
    for (index, (own, (rival, theirs))) in bars.into_iter().enumerate() {
        let (ratio, y) = (theirs / own.ns, TOP + index * ROW_HEIGHT);
        let (left, right, line) = (x(ratio.min(1.0)), x(ratio.max(1.0)), y + 14);
        let (row, ours, theirs, width, label) =
            (own.row, time(own.ns), time(theirs), right - left, right + 6.0);
        parts.push(format!(
            r##"<text x="210" y="{line}" text-anchor="end">{row}</text><rect x="{left:.1}" y="{y}" width="{width:.1}" height="18" fill="#c2571a"/><text x="{label:.1}" y="{line}"><tspan font-weight="bold">{ratio:.1}×</tspan> ({ours} ns; {rival} {theirs})</text>"##
        ));
    }
    parts.join("\n") + "\n</svg>\n"
}
