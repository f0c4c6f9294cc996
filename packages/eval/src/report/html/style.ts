export const STYLE = `
:root { color-scheme: light dark; --quiet: light-dark(#59636e, #9ba4ae); --line: light-dark(#dde1e6, #363c44); }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 1000px; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.6rem; margin: 0 0 0.5rem; overflow-wrap: anywhere; }
h2 { font-size: 1.15rem; margin: 2.25rem 0 0.25rem; }
p { margin: 0.15rem 0; overflow-wrap: anywhere; }
.quiet, figcaption, summary { color: var(--quiet); font-size: 0.875rem; }
.warning { border-left: 3px solid #d4a017; padding-left: 0.6rem; margin-top: 0.5rem; }
summary { cursor: pointer; }
.plots { display: flex; flex-wrap: wrap; gap: 0 2rem; }
figure { flex: 0 1 480px; min-width: 0; margin: 0; }
figure > div { font-size: 12px !important; }
figcaption { margin-top: 0.5rem; }
.table { overflow-x: auto; margin: 0.5rem 0 0.75rem; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; font-size: 0.9rem; }
th, td { text-align: left; vertical-align: top; padding: 0.3rem 1rem 0.3rem 0; border-bottom: 1px solid var(--line); white-space: nowrap; }
th { color: var(--quiet); font-weight: 600; }
.missed td:nth-child(n + 3) { white-space: normal; min-width: 9rem; }
.missed td:last-child { min-width: 18rem; overflow-wrap: anywhere; }
`;
