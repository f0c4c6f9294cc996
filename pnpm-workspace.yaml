packages:
  - packages/*
engineStrict: true
updateNotifier: false
ignoredBuiltDependencies:
  - esbuild
