import assert from 'node:assert/strict';
import { join } from 'node:path';
import { GATEWAY_API_CRDS } from './install';
import * as api from '../../cluster/harness/api';

/** Installs the standard channel, as the docs tell users to. */
export async function installGatewayApi(): Promise<void> {
  for (const args of [['apply', '--server-side', '-f', join(GATEWAY_API_CRDS, 'standard')], ['wait', '--for=condition=Established', 'crd', '--all']]) {
    const { ok, stderr } = await api.execute('kubectl', args);
    assert.ok(ok, stderr);
  }
}
