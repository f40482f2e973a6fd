import { execFileSync } from 'node:child_process';
import { withStableShapes } from '../../projenrc/stable-shapes';

const printed = (code) => execFileSync(process.execPath, ['--allow-natives-syntax', '--print', code], { encoding: 'utf8' }).trim();

test('the objects that one literal makes share a hidden class', () => {
  const program = `
    const defaults = { depth: 1 };
    const make = (position) => ({ ...defaults, position });
    const made = Array.from({ length: 100 }, (_, at) => make(at));
    made.every((object) => %HaveSameMap(object, made[0]));`;
  expect(printed(withStableShapes(program))).toBe('true');
});

test('a program gives the same values', () => {
  const program = `#!/usr/bin/env node
    const odd = JSON.parse('{"__proto__": {"polluted": true}, "é😀": 1}');
    const { ...rest } = odd;
    let other;
    ({ ...other } = odd);
    const values = [{ ...odd, a: { /* { */ ...{ ...null, b: 2 }, c: 3 } }, { ...rest, ...other }, '{ ...a, b }', \`{ ...\${{ ...odd, d: 4 }.d}, e }\`];
    JSON.stringify([values, values[0].polluted, Object.getPrototypeOf(values[0]) === Object.prototype]);`;
  const changed = withStableShapes(program);
  expect(changed).not.toBe(program);
  expect(printed(changed)).toBe(printed(program));
});
