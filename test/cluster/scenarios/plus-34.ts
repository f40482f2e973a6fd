import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../../../projenrc/shell';
import * as api from '../harness/api';
import { legacy, Scenario } from '../harness/scenario';
import { minor } from '../rig/versions';

/** The example's charts, each with the Kubernetes minor that it is made for. */
const CHARTS = { istio: 27, plain: 31, ambient: 34 };

function dryRun(yaml: string) {
  return api.execute('kubectl', ['apply', '--dry-run=server', '--validate=strict', '--output=name', '--filename=-'], yaml);
}

export const PLUS_34: Scenario[] = [
  {
    name: 'example: the app on cdk8s-plus-34 passes a strict server-side dry run, for each cluster that is no newer than this one',
    variants: legacy('none'),
    appliesTo: ({ kubernetes }) => minor(kubernetes) >= CHARTS.istio,
    async run(t) {
      const folder = mkdtempSync(join(tmpdir(), 'cdk8s-lifecycle-'));
      try {
        // This process has loaded the source on another cdk8s-plus.
        const program = [join(ROOT, 'projenrc', 'run-on-line.ts'), 'plus-34', join(ROOT, 'examples', 'plus-34', 'main.ts'), folder];
        const synth = await api.execute(process.execPath, ['--import', 'tsx', ...program]);
        assert.ok(synth.ok, synth.stderr);
        // A dry run creates no namespace.
        const namespace = await api.execute('kubectl', ['create', 'namespace', 'shop']);
        assert.ok(namespace.ok || namespace.stderr.includes('AlreadyExists'), namespace.stderr);

        const counts: string[] = [];
        for (const [chart] of Object.entries(CHARTS).filter(([, made]) => made <= minor(t.release.kubernetes))) {
          const yaml = readFileSync(join(folder, 'dist', `${chart}.k8s.yaml`), 'utf8');
          const accepted = await dryRun(yaml);
          assert.ok(accepted.ok, accepted.stderr);
          assert.match((await dryRun(yaml.replace('volumeClaimTemplates:', 'volumeClaims:'))).stderr, /unknown field.*volumeClaims/);
          counts.push(`${chart}: ${accepted.stdout.trim().split('\n').length} objects`);
        }
        return counts.join(', ');
      } finally {
        rmSync(folder, { recursive: true });
      }
    },
  },
];
