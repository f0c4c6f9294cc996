- id: refute
  name: refute review
  description: Reviews what is staged, and stops the commit when a finding stands.
  entry: refute review --staged --plain
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
