packages:
  - packages/*
  - examples
engineStrict: true
updateNotifier: false
ignoredBuiltDependencies:
  - esbuild
