import { realContainer, settingsOf } from './real-container';
import type { Manifest } from '../../cluster/harness/api';
import { VAULT_ADDRESS } from '../back-ends/vault';

const HOME = '/home/vault';
const TOKEN = '/var/run/secrets/vault.hashicorp.com/serviceaccount';
const SECRETS = { name: 'vault-secrets', mountPath: '/vault/secrets' };

/** A stand-in for Vault's injector. It adds the real Vault Agent, as an init container and as a sidecar. */
export function injectVault(pod: Manifest): void {
  const settings = settingsOf(pod, 'vault.hashicorp.com/');
  if (settings['agent-inject'] !== 'true') {
    return;
  }
  const { spec } = pod;
  const tokenVolume = settings['agent-service-account-token-volume-name'];
  if (!tokenVolume && spec.automountServiceAccountToken === false) {
    throw new Error('Vault\'s injector refuses a pod that has no token of its ServiceAccount.');
  }
  const agent = (name: string, isInit: boolean) => realContainer(name, 'vault', {
    command: ['/bin/sh', '-ec', `echo "$CONFIG" > ${HOME}/config.json && vault agent -config=${HOME}/config.json`],
    env: [{ name: 'HOME', value: HOME }, { name: 'CONFIG', value: JSON.stringify(configOf(settings, isInit)) }],
    volumeMounts: [SECRETS, { name: `${name}-home`, mountPath: HOME }, ...tokenVolume ? [{ name: tokenVolume, mountPath: TOKEN }] : []],
  });
  const [init, sidecar] = [agent('vault-agent-init', true), agent('vault-agent', false)];
  if (settings['agent-revoke-on-shutdown'] === 'true') {
    const revoke = `sleep ${settings['agent-revoke-grace'] ?? 5} && vault token revoke -address=${VAULT_ADDRESS} -self`;
    sidecar.lifecycle = { preStop: { exec: { command: ['/bin/sh', '-c', revoke] } } };
  }

  for (const container of spec.containers) {
    container.volumeMounts = [...container.volumeMounts ?? [], SECRETS];
  }
  spec.initContainers = [...spec.initContainers ?? [], init];
  spec.containers.push(sidecar);
  spec.volumes = [...spec.volumes ?? [], ...[SECRETS.name, `${init.name}-home`, `${sidecar.name}-home`].map(name => ({ name, emptyDir: {} }))];
}

function configOf(settings: Record<string, string>, isInit: boolean): object {
  const [caches, quits] = [settings['agent-cache-enable'] === 'true' && !isInit, settings['agent-enable-quit'] === 'true'];
  const secrets = Object.entries(settings).filter(([key]) => key.startsWith('agent-inject-secret-'));
  return {
    exit_after_auth: isInit,
    vault: { address: VAULT_ADDRESS },
    auto_auth: {
      method: { type: 'kubernetes', config: { role: settings.role, ...settings['agent-service-account-token-volume-name'] && { token_path: `${TOKEN}/token` } } },
      sink: [{ type: 'file', config: { path: `${HOME}/.vault-token` } }],
    },
    template: secrets.map(([key, path]) => ({
      destination: `${SECRETS.mountPath}/${key.replace('agent-inject-secret-', '')}`,
      contents: `{{ with secret "${path}" }}{{ .Data | toJSON }}{{ end }}`,
    })),
    ...(caches || quits) && {
      cache: caches ? { use_auto_auth_token: 'true' } : {},
      listener: [{ type: 'tcp', address: '127.0.0.1:8200', tls_disable: true, agent_api: { enable_quit: quits } }],
    },
  };
}
