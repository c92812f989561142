- id: tt-check
  name: hook files are in step with tt.toml
  entry: tt-hooks install --project --check
  language: python
  pass_filenames: false
  always_run: true
