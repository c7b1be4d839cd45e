name: urlhygiene
description: Writes a branch's URL changes to the job summary, and annotates findings.
inputs:
  working-directory:
    description: The site's folder.
    default: .
  config-file:
    description: The site's config, such as publishconf.py. By default it is found in that folder.
    default: ""
  built-folder:
    description: For a site that `urlhygiene apply` keeps, the folder to check.
    default: ""
  base:
    description: A branch, a tag or a full commit id to compare with. By default the event decides.
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_CONFIG_FILE: ${{ inputs.config-file }}
        INPUT_BUILT_FOLDER: ${{ inputs.built-folder }}
        INPUT_BASE: ${{ inputs.base }}
        EVENT_BEFORE: ${{ github.event.before }}
        EVENT_DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/report.sh"
