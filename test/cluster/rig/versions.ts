/** A Kubernetes release that conda-forge has, and the mesh releases that the stand-ins imitate on it. */
export interface Release {
  readonly kubernetes: string;
  readonly istio: string;
  readonly linkerd: string;
}

// Each mesh release supports its Kubernetes. Together they fall on both sides of every change that the stand-ins know.
const RELEASES: Release[] = [
  { kubernetes: '1.23.6', istio: '1.16', linkerd: '2.14' },
  { kubernetes: '1.24.3', istio: '1.18', linkerd: '2.15' },
  { kubernetes: '1.25.3', istio: '1.20', linkerd: '2.16' },
  { kubernetes: '1.29.4', istio: '1.25', linkerd: '2.17' },
  { kubernetes: '1.30.3', istio: '1.26', linkerd: '2.19' },
  { kubernetes: '1.31.4', istio: '1.27', linkerd: '2.19' },
  { kubernetes: '1.32.3', istio: '1.27', linkerd: '2.20' },
  { kubernetes: '1.33.4', istio: '1.28', linkerd: '2.20' },
  { kubernetes: '1.34.3', istio: '1.28', linkerd: '2.20' },
];

/** Takes `1.25` or `1.25.3`. */
export function findRelease(version: string): Release {
  const release = RELEASES.find(({ kubernetes }) => kubernetes === version || kubernetes === `${version}.${kubernetes.split('.')[2]}`);
  if (!release) {
    throw new Error(`There is no cluster for Kubernetes "${version}". Choose from ${RELEASES.map(r => r.kubernetes).join(', ')}.`);
  }
  return release;
}

export function minor(version: string): number {
  return Number(version.split('.')[1]);
}
