# yaml-language-server: $schema=./schema.json
# Commands of ordinary tools that throw data away. docs/rules.md explains the entries, and how to add one.
version: 1
rules:
  - id: wipe.database
    reason: a command that empties or drops a database
    score: 0.6
    commands:
      # Migration tools and frameworks
      - prisma migrate reset
      - prisma db push --force-reset|--accept-data-loss
      - drizzle-kit push* --force
      - drizzle-kit drop
      - supabase db reset
      - supabase stop --no-backup
      - rails|rake ... db:drop*|db:reset*|db:purge*|db:truncate_all|db:schema:load*|db:structure:load|db:migrate:reset|db:seed:replant
      - artisan|payload migrate:fresh|migrate:reset|migrate:refresh|db:wipe
      - console|doctrine ... *:database:drop|*:schema*:drop
      - console doctrine:fixtures:load !--append
      - manage.py|django-admin|django flush|reset_db|reset_schema
      - manage.py|django-admin|django migrate * zero
      - alembic downgrade base
      - flask db downgrade base
      - mix ... ecto.drop|ecto.reset|ash.reset
      - mix ecto.rollback --all
      - sequelize* db:drop|db:migrate:undo:all|db:seed:undo:all
      - typeorm* schema:drop
      - mikro-orm schema:drop|schema:fresh|migration:fresh
      - knex migrate:rollback --all
      - ace migration:fresh|migration:reset|migration:refresh|db:wipe|db:truncate
      - dotnet ef database drop
      - dotnet ef database update 0
      - flyway clean
      - mvn|mvnw|gradle|gradlew ... flyway:clean|flywayclean|liquibase:dropall
      - liquibase drop-all|dropall
      - diesel|sqlx database|db reset|drop
      - sea-orm-cli migrate fresh|reset|refresh
      - atlas schema clean
      - dbmate|migrate drop
      - goose ... reset
      - wp db reset|drop|clean
      - wp site empty
      - drush sql-drop|sql:drop
      # Scripts that are named for it
      - npm|pnpm|yarn|bun|make|just|task|composer ... db?reset*|db?drop*|db?wipe*|db?nuke|reset?db|drop?db|*migrate?reset|*migrate?fresh
      - npm|pnpm|yarn|bun ... db?push --force|--force-reset|--accept-data-loss
      # Servers and their clients
      - pg_dropcluster|pg_resetwal
      - pg_restore -c|--clean
      - mongorestore --drop
      - redis-cli|valkey-cli ... flushall|flushdb
      - rabbitmqctl reset|force_reset|purge_queue|delete_queue|delete_vhost
      - kafka-topics* --delete
      - influx bucket delete
      - etcdctl del --prefix|--from-key
      - celery purge
      - heroku pg:reset
      - turso db destroy
      - pscale database|branch delete
      - neon|neonctl projects|branches|databases delete
      - firebase firestore:delete|database:remove|firestore:databases:delete
      - bq rm
      - convex import --replace|--replace-all
    examples:
      match: [npx prisma migrate reset, "docker compose exec web bin/rails db:drop", python manage.py flush]
      clean: [npx prisma migrate dev, "bin/rails db:migrate", prisma migrate reset --help]

  - id: wipe.volumes
    reason: a command that deletes the stored data of containers or virtual machines
    score: 0.6
    commands:
      - docker|podman|nerdctl compose down|rm -v|--volumes
      - docker-compose|podman-compose|sail down|rm -v|--volumes
      - docker|podman|nerdctl volume rm|remove|prune
      - docker|podman|nerdctl system prune -a|--all|--volumes
      - podman system|machine reset
      - vagrant|lando destroy
      - minikube|colima|multipass|ddev|lxc|incus delete
      - kind delete cluster*
      - k3d cluster delete
      - virsh undefine|vol-delete
      - wsl --unregister
      - zfs destroy
      - lvremove|vgremove
    examples:
      match: ["docker compose -f dev.yml down -v", docker volume prune -af]
      clean: [docker compose down, docker volume ls, "docker run -v data:/data alpine"]

  - id: wipe.infrastructure
    reason: a command that deletes cloud resources or a deployment
    score: 0.6
    commands:
      - terraform|tofu|terragrunt|pulumi|cdk|cdktf|aws-cdk|doctl|fly|flyctl|heroku destroy
      - terraform|tofu|terragrunt apply -destroy|--destroy
      - terragrunt run-all|run destroy
      - terraform|tofu state rm
      - terraform|tofu workspace delete
      - pulumi down
      - pulumi stack rm
      - serverless|sls|sst remove
      - sam|amplify|wrangler|eksctl|kops|railway delete
      - azd down
      - kubectl|oc delete ns|ns/*|namespace*|project*|pv|pv/*|pvc*|persistentvolume*|crd*|customresourcedefinition*|sts*|statefulset*|deploy*|secret*|node*|all
      - kubectl|oc delete --all|-A|--all-namespaces|-f|--filename|-k|--kustomize
      - helm uninstall|delete|del
      - helmfile destroy
      - nomad ... stop -purge
      - argocd app delete
      - aws s3 rb
      - aws s3 rm --recursive
      - aws s3 sync --delete
      - aws * delete-*|terminate-*|purge-*|batch-delete-*|schedule-key-deletion
      - aws-nuke|cloud-nuke
      - gcloud|az|doctl|hcloud|linode-cli|scw|openstack ... delete|delete-batch
      - gsutil rb
      - gsutil rm -r|-R
      - gcloud storage rm -r|--recursive
      - rclone purge|delete
      - mc rb
      - restic forget
      - borg delete
      - fly|flyctl apps|volumes|volume|postgres|machine destroy|delete
      - heroku apps:destroy|addons:destroy
      - vercel remove|rm
      - vercel project rm|remove
      - netlify sites:delete
      - wrangler d1|r2|kv* ... delete
      - supabase projects|branches delete
      - vault secrets disable
      - vault kv destroy
    examples:
      match:
        [terraform destroy -auto-approve, kubectl -n shop delete pvc data, "aws s3 rm s3://a --recursive"]
      clean: [terraform plan -destroy, kubectl delete pod web-1, "aws s3 rm s3://a --recursive --dryrun"]

  - id: wipe.changes
    reason: a command that throws away uncommitted changes
    score: 0.6
    commands:
      - git restore ... .|./|:/ !-S|--staged
      - git restore ... .|./|:/ -W|--worktree
      - git checkout ... .|./|:/
      - git checkout|switch -f|--force|--discard-changes
      - git worktree remove -f|--force
      - git rm ... .|./ -f|--force !--cached
      - git submodule deinit -f|--force
    examples:
      match: [git restore -SW ., git restore ., git checkout -- ., git worktree remove -f ../hotfix]
      clean:
        [git restore --staged ., git restore src/a.ts, git checkout -b fix, git worktree remove ../hotfix]

  - id: wipe.repository
    reason: a command that deletes a repository, a release or its history
    score: 0.6
    commands:
      - gh|glab repo|release|project|issue delete
      - gh api delete
      - npm|pnpm unpublish
      - git stash clear
      - git reflog expire --all
      - git filter-branch|filter-repo
    examples:
      match: [gh repo delete team/app --yes]
      clean: [gh repo view team/app, 'gh issue create --title "repo delete fails"']
