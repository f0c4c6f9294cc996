const { appendFileSync } = require('node:fs');

const { PEAK_LOG = '' } = process.env;
process.on('exit', () => appendFileSync(PEAK_LOG, `${process.resourceUsage().maxRSS}\n`));
