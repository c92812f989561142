- id: tt-check
  name: hook files are in step with tt.toml
  entry: tt-hooks install --project --check
  language: python
  pass_filenames: false
  always_run: true

- id: tt-doctor
  name: the repository's hooks load and start
  entry: tt-hooks doctor --project
  language: python
  pass_filenames: false
  always_run: true

- id: tt-test
  name: the repository's hooks pass the tests in tt.toml
  entry: tt-hooks test --project --yes
  language: python
  pass_filenames: false
  always_run: true
