const { App, Chart } = require('cdk8s');
const { timed } = require('./clock');
const subjects = require('./subjects');

// Usage: node synth.js SUBJECT COUNT OUTDIR [INPUT]
const [subject, count, outdir, input] = process.argv.slice(2);
const app = new App({ outdir });
const chart = new Chart(app, 'bench', { namespace: 'bench' });
const times = (make) => { for (let index = 0; index < Number(count); index++) make(`w${index}`, index); };

const time = timed(subjects[subject]({ app, chart, times, input }));
console.log(JSON.stringify({ ...time, peakMiB: process.resourceUsage().maxRSS / 1024 }));
