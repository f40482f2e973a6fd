import { buildPackages, LANGUAGES } from './build';

const named = process.argv.slice(2);
buildPackages(named.length > 0 ? named : LANGUAGES);
