import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Yaml } from 'cdk8s';

const ADDRESS = 'cdk8s.io/metadata.addr';

/** Writes a chart with one template that ranges over these Jobs, which differ only in their name and one label. */
export function writeChart(folder: string, jobs: any[]): void {
  const job = structuredClone(jobs[0]);
  job.metadata.name = '{{ .name }}';
  job.spec.template.metadata.labels[ADDRESS] = '{{ .address }}';
  const values = jobs.map(({ metadata, spec }) => ({ name: metadata.name, address: spec.template.metadata.labels[ADDRESS] }));

  mkdirSync(join(folder, 'templates'), { recursive: true });
  Yaml.save(join(folder, 'Chart.yaml'), [{ apiVersion: 'v2', name: 'jobs', version: '1.0.0' }]);
  Yaml.save(join(folder, 'values.yaml'), [{ jobs: values }]);
  writeFileSync(join(folder, 'templates', 'jobs.yaml'), `{{- range .Values.jobs }}\n---\n${Yaml.stringify(job)}{{- end }}\n`);
}
