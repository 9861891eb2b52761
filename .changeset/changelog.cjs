// Changelogs are for users: each note stands as it was written, with no commit hash and no list of bumped dependencies.
module.exports = {
  getReleaseLine: async ({ summary }) => `\n\n${summary}\n`,
  getDependencyReleaseLine: async () => "",
};
