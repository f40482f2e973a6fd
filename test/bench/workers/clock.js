// The workers are plain JavaScript on the compiled library, so that no TypeScript loader is in what they measure.

/** The wall and CPU time that `work` takes, in milliseconds. */
exports.timed = (work) => {
  const cpuBefore = process.cpuUsage();
  const start = performance.now();
  work();
  const wall = performance.now() - start;
  const { user, system } = process.cpuUsage(cpuBefore);
  return { wall, cpu: (user + system) / 1000 };
};
