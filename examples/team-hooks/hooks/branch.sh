# What a prompt hook prints reaches the agent.
branch=$(git branch --show-current 2>/dev/null) || exit 0
echo "The current branch is ${branch:-detached}."
