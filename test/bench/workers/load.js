const { timed } = require('./clock');

const cdk8s = timed(() => require('cdk8s'));
require('cdk8s-plus-27');
const library = timed(() => require('cdk8s-lifecycle'));
console.log(JSON.stringify({ cdk8s, library }));
