import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import { Injection } from './injection';
import { injectIstio } from './istio';
import { injectLinkerd } from './linkerd';
import * as api from '../harness/api';
import { until } from '../harness/wait';
import { NODE_IP } from '../rig/rig';

/** By namespace. Pods elsewhere are left alone. */
export const injections = new Map<string, Injection>();

/** Serves the injector stand-ins as a real mutating webhook. */
export async function startWebhook(): Promise<void> {
  let called = false;
  createServer(api.TLS, async (incoming, outgoing) => {
    const { apiVersion, kind, request } = await json(incoming) as api.Manifest;
    called = true;
    outgoing.setHeader('content-type', 'application/json');
    outgoing.end(JSON.stringify({ apiVersion, kind, response: { uid: request.uid, ...admit(request.object, injections.get(request.namespace)) } }));
  }).listen(9443, NODE_IP);

  await api.create({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'MutatingWebhookConfiguration',
    metadata: { name: 'injector-stand-ins' },
    webhooks: [{
      name: 'injector.stand-in.test',
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
      timeoutSeconds: 30,
      clientConfig: { url: `https://${NODE_IP}:9443/`, caBundle: api.TLS.cert.toString('base64') },
      rules: [{ operations: ['CREATE'], apiGroups: [''], apiVersions: ['v1'], resources: ['pods'] }],
    }],
  });
  // The API server takes a moment to learn of a webhook, and until then pods would start with no proxy.
  await until('the API server to call the webhook', async () => {
    await api.execute('kubectl', ['run', 'probe', '--image=none', '--dry-run=server']);
    return called;
  });
}

function admit(pod: api.Manifest, injection?: Injection): object {
  try {
    if (injection?.mesh === 'istio') {
      injectIstio(pod, injection);
    } else if (injection?.mesh === 'linkerd') {
      injectLinkerd(pod, injection);
    }
  } catch (error) {
    return { allowed: false, status: { message: String(error) } };
  }
  if (injection?.extraContainer) {
    pod.spec.containers.push(injection.extraContainer);
  }
  const patch = [{ op: 'replace', path: '/spec', value: pod.spec }];
  return { allowed: true, patchType: 'JSONPatch', patch: Buffer.from(JSON.stringify(patch)).toString('base64') };
}
