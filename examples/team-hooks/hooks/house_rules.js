// Gives the agent each argument as a rule.
const additionalContext = `House rules: ${process.argv.slice(2).join(" ")}`;
console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "SessionStart", additionalContext } }));
