- id: fbx-raw-check
  name: Check FBX files
  description: Fails if an FBX file is damaged, or with `--for PROGRAM` if it will not import there.
  entry: fbx-raw check
  language: python
  files: (?i)\.fbx$
