import { IConstruct } from 'constructs';
import { InputError } from '../kubernetes/input-error';

/** Runs `work`, and puts the construct's path ahead of any fault that it finds in the user's input. */
export function atPath<T>(path: string | (() => string), work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new Error(`${typeof path === 'string' ? path : path()}: ${error.message}`, { cause: error }) : error;
  }
}

const warned = new WeakMap<IConstruct, Set<string>>();

/**
 * Writes a warning to stderr, once per app: cdk8s renders an object several times in one synth.
 *
 * @param key what makes it the same warning as an earlier one.
 */
export function warnOnce(scope: IConstruct, path: string, message: string, key: string = `${path}: ${message}`): void {
  const { root } = scope.node;
  const seen = warned.get(root) ?? new Set<string>();
  if (seen.has(key)) return;
  warned.set(root, seen.add(key));
  console.warn(`[cdk8s-lifecycle] Warning: ${path}: ${message}`);
}

/** Makes synth fail with whatever `check` throws. cdk8s adds the construct's path. */
export function validateAtSynth(scope: IConstruct, check: () => void): void {
  scope.node.addValidation({
    validate: () => {
      try {
        check();
        return [];
      } catch (error) {
        if (error instanceof InputError) return [error.message];
        throw error;
      }
    },
  });
}
