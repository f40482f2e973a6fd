/** Each file starts with `---`, even the first: kubectl takes a stream that starts with a brace for JSON throughout. */
export function joinStream(texts: readonly string[]): string {
  if (texts.length === 1) return texts[0];
  return texts.map((text) => text.replace(/^\uFEFF/, ''))
    .map((text) => `${/^---\s/.test(text) ? '' : text.startsWith('%') ? '...\n' : '---\n'}${text}${text.endsWith('\n') ? '' : '\n'}`).join('');
}
