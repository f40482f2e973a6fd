import { isLoopback } from './addresses';
import { readImage } from './images';
import { Container, EnvVar } from '../kubernetes/pod-types';

// Signs that a container opens no connection as it starts. They are guesses, so they only lower a warning to INFO.

/** Stores, proxies and exporters, which connect when they are asked to, or try again by themselves. */
const WAITING_SERVERS = /^(?:redis|valkey|memcached|postgres(?:ql)?|mysql|mariadb|mongo(?:db)?|influxdb|clickhouse|nginx|haproxy|httpd)(?:$|-)|[-_]exporter$/;

const URL_OR_HOST_AND_PORT = /:\/\/(?:[^\s/@]*@)?([^\s/:,"']+)|(?:^|[\s=,])([a-z][a-z\d.-]*):\d{2,5}\b/g;
const PEER_VARIABLE = /(?:^|_)(?:HOSTS?|ADDR|ADDRESS|URL|URI|DSN|ENDPOINT|BROKERS?|SERVERS|SEEDS)$/;
const NOT_A_PEER = /listen|bind|advertise|public|external|metrics|probe|otel|otlp/i;

/** For a server: whether it is one that we know to wait for its clients, or has settings in the manifest and none that names another host. */
export function seemsOnlyToListen(container: Container): boolean {
  const { image, command = [], args = [], env = [], envFrom } = container;
  if (WAITING_SERVERS.test(readImage(image).name)) return true;
  if (envFrom || args.length + env.length === 0) return false;
  return ![...command, ...args].some(isPeerFlag) && !env.some(isPeerVariable);
}

/** Leader election goes through the API server. */
function isPeerFlag(word: string): boolean {
  return word.includes('leader-elect') || (!NOT_A_PEER.test(word.split('=')[0]) && namesRemoteHost(word));
}

function isPeerVariable({ name, value, valueFrom }: EnvVar): boolean {
  if (NOT_A_PEER.test(name)) return false;
  if (value === undefined) return PEER_VARIABLE.test(name) && valueFrom !== undefined && !('fieldRef' in valueFrom);
  return namesRemoteHost(value) || (PEER_VARIABLE.test(name) && /^[a-z][\w.-]*$/.test(value) && !isLoopback(value));
}

function namesRemoteHost(text: string): boolean {
  return [...text.matchAll(URL_OR_HOST_AND_PORT)].some(([, inUrl, bare]) => !isLoopback(inUrl ?? bare) && inUrl !== '0.0.0.0');
}
