//===- Style.h - The page's style sheet -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPWAVE_REPORT_STYLE_H
#define SPWAVE_REPORT_STYLE_H

namespace spwave::report {

inline constexpr const char *StyleSheet = R"css(
:root { color-scheme: light dark; --ink: #1c2128; --dim: #59636e; --paper: #fff;
  --shade: #f5f7f9; --rule: #d8dee4; --accent: #0b62c4; --good: #17733a;
  --warn: #8a5a00; --bad: #b42318; --mark: #ffe9e5; --note: #e6f0fc; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e3e8ee; --dim: #9aa5b1; --paper: #12161b; --shade: #1b2128;
    --rule: #37404a; --accent: #6cb0ff; --good: #5fcb80; --warn: #e3b341;
    --bad: #ff8f85; --mark: #47211e; --note: #172c47; }
}
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink);
  background: var(--paper); max-width: 76rem; margin: 0 auto; padding: 1rem; }
h1 { font-size: 1.6rem; margin: .5rem 0; }
h2 { font-size: 1.15rem; margin: 0; }
h3 { font-size: .95rem; margin: 1rem 0 .3rem; }
a { color: var(--accent); }
code, .listing span { font: 13px/1.5 ui-monospace, monospace; }
section { border-top: 2px solid var(--rule); margin-top: 2rem;
  padding-top: 1rem; overflow-wrap: anywhere; }
section > p, ul { margin: .3rem 0; }
h2 a { float: right; font-size: .85rem; font-weight: normal; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-size: 14px; }
th, td { text-align: left; vertical-align: top; padding: .3rem .6rem;
  border-bottom: 1px solid var(--rule); }
td:first-child { white-space: nowrap; }
td:last-child { min-width: 18rem; }
.number { text-align: right; white-space: nowrap;
  font-variant-numeric: tabular-nums; }
.decision { font-weight: 600; white-space: nowrap; color: var(--dim); }
.parallel, .transformed { color: var(--good); }
.serial { color: var(--warn); }
.refused, .failed { color: var(--bad); }
.dim, .aside, dt, figcaption, .listing span { color: var(--dim); }
dl { display: flex; flex-wrap: wrap; gap: .4rem 2rem; margin: .7rem 0; }
dt, figcaption, .aside, .remark { font-size: 13px; }
dd { margin: 0; }
.listing { background: var(--shade); border: 1px solid var(--rule);
  border-radius: 4px; padding: .4rem 0; margin: .7rem 0; }
.listing div { display: flex; }
.listing span { flex: 0 0 3rem; text-align: right; padding-right: 1rem;
  user-select: none; }
.listing code { white-space: pre-wrap; }
.listing p { margin: .2rem .6rem .2rem 4rem; }
.cause { background: var(--mark); }
.remark { background: var(--note); border-left: 3px solid var(--accent);
  padding: .2rem .6rem; }
.pictures { display: flex; flex-wrap: wrap; gap: 0 2rem; }
figure { margin: 0; flex: 0 1 34rem; }
svg { width: 100%; }
svg text { font-size: 11px; fill: var(--dim); }
.idle { fill: var(--rule); opacity: .6; }
.width { fill: var(--accent); shape-rendering: crispEdges; }
.busy { fill: var(--good); }
.headline { font-size: 1.15rem; }
.shares, .shares div { display: flex; height: 2.6rem; overflow: hidden; }
.shares { border-radius: 4px; }
.shares a { box-sizing: border-box; border-right: 1px solid var(--paper);
  color: var(--paper); font-size: 12px; line-height: 2.6rem; text-indent: .4rem;
  text-decoration: none; white-space: nowrap; overflow: hidden;
  container-type: inline-size; }
.shares a:hover { opacity: .8; }
@container (width < 6rem) { .shares span { display: none; } }
.legend span { margin-right: 1.2rem; white-space: nowrap; }
.legend i { display: inline-block; width: .8rem; height: .8rem;
  margin-right: .4rem; }
.in-parallel { background: var(--good); }
.in-serial { background: var(--warn); }
.in-elsewhere { background: var(--rule); }
)css";

} // namespace spwave::report

#endif // SPWAVE_REPORT_STYLE_H
