packages:
  - packages/*
  - examples
engineStrict: true
updateNotifier: false
ignoredBuiltDependencies:
  - esbuild
overrides:
  # Later versions depend on a package that needs Node 22.
  "@octokit/request": 10.0.14
