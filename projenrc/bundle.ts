import { readFileSync } from 'node:fs';
import { buildSync } from 'esbuild';

// Joins what jsii compiled into the one file that the package loads. Node takes about a quarter of a millisecond to
// find and open each module, and the library has over a hundred.

const types: Record<string, { name: string; kind: string }> = JSON.parse(readFileSync('.jsii', 'utf8')).types;
const exported = Object.values(types).filter(({ kind }) => kind !== 'interface').map(({ name }) => name);

buildSync({
  entryPoints: ['lib/index.js'],
  outfile: 'lib/bundle.js',
  bundle: true,
  packages: 'external',
  platform: 'node',
  target: 'node20',
  sourcemap: true,
  // An ES module can import by name only what Node sees exported in the source. This line never runs.
  footer: { js: `0 && (module.exports = { ${exported.join(', ')} });` },
});
