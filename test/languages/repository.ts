import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run } from '../../projenrc/shell';

/** Makes a git repository of the work tree, so that changes count before they are committed. */
export function commitWorkTree(repository: string): void {
  const files = run(ROOT, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']).split('\0');
  for (const file of files.filter((path) => path && existsSync(join(ROOT, path)))) cpSync(join(ROOT, file), join(repository, file));
  run(repository, ['git', 'init']);
  run(repository, ['git', 'add', '.']);
  commitChanges(repository);
}

export function commitChanges(repository: string): void {
  run(repository, ['git', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--all', '--no-gpg-sign', '--message=Test']);
}
