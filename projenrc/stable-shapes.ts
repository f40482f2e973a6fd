import { createSourceFile, forEachChild, isObjectLiteralExpression, isSpreadAssignment, Node, ScriptTarget } from 'typescript';

/**
 * The same program, in which no object literal of several members starts with a spread.
 *
 * In Node 20, `{ ...a, b }` gives each object that it makes a hidden class of its own, so that V8 can optimize no code that reads
 * them. The YAML parser makes its state that way, which doubles its time. Naming the default prototype first avoids that.
 */
export function withStableShapes(code: string): string {
  const pieces: string[] = [];
  let from = 0;
  const visit = (node: Node): void => {
    if (isObjectLiteralExpression(node) && node.properties.length > 1 && isSpreadAssignment(node.properties[0])) {
      pieces.push(code.slice(from, node.properties.pos));
      from = node.properties.pos;
    }
    forEachChild(node, visit);
  };
  visit(createSourceFile('bundle.js', code, ScriptTarget.Latest));
  return [...pieces, code.slice(from)].join(' __proto__: Object.prototype,');
}
