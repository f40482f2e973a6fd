import { buildPackages, select } from './build';

const { lines, languages } = select(process.argv.slice(2));
for (const line of lines) buildPackages(line, languages);
