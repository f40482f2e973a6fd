import { snapshotVersion } from './snapshot-version';

snapshotVersion(30);
