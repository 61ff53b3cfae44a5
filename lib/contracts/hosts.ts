// The coding agents that can be hooked, and their built-in tools. The hook loads this, so it imports nothing.
export const HOST_NAMES = ["claude-code", "codex", "gemini", "cursor"] as const;
export type HostName = (typeof HOST_NAMES)[number];

export function isHostName(name: string | undefined): name is HostName {
  return HOST_NAMES.some((host) => host === name);
}

/** The globs that cover every capability that the hook of `host` sends, MCP tools included. */
export function getHostScopes(host: HostName): string[] {
  return [`${host}.*`];
}

interface HostTool {
  description: string;
  required?: string[];
  /** The argument that defaults to the working directory. */
  directoryArgument?: string;
}

const tool = (description: string, ...required: string[]): HostTool => ({ description, required });

export const HOST_TOOLS: Record<HostName, Record<string, HostTool>> = {
  "claude-code": {
    Read: tool("Read a file.", "file_path"),
    Edit: tool("Change part of a file.", "file_path"),
    Write: tool("Create or replace a file.", "file_path"),
    NotebookEdit: tool("Change a cell of a notebook.", "notebook_path"),
    Glob: { ...tool("Find files by name.", "pattern"), directoryArgument: "path" },
    Grep: { ...tool("Search in files.", "pattern"), directoryArgument: "path" },
    Bash: tool("Run a shell line.", "command"),
    PowerShell: tool("Run a PowerShell line.", "command"),
    Monitor: tool("Run a command in the background and follow its output."),
    WebFetch: tool("Fetch a page.", "url"),
    WebSearch: tool("Search the web.", "query"),
    Agent: tool("Start a subagent.", "prompt"),
    ListAgents: tool("List the agents that can be messaged."),
    SendMessage: tool("Message another agent."),
    Workflow: tool("Run a script that directs subagents."),
    ReportFindings: tool("Report the findings of a review."),
    ScheduleWakeup: tool("Choose when to resume work."),
    CronCreate: tool("Schedule a prompt."),
    CronDelete: tool("Cancel a scheduled prompt."),
    CronList: tool("List the scheduled prompts."),
    Skill: tool("Load a skill."),
    ToolSearch: tool("Load the definitions of further tools."),
    AskUserQuestion: tool("Ask the user."),
    EnterPlanMode: tool("Start planning."),
    ExitPlanMode: tool("Present a plan."),
    EnterWorktree: tool("Move into a git worktree."),
    ExitWorktree: tool("Leave a git worktree."),
    TodoWrite: tool("Replace the to-do list."),
    TaskCreate: tool("Add to the task list."),
    TaskGet: tool("Read a task."),
    TaskList: tool("Read the task list."),
    TaskUpdate: tool("Change a task."),
    TaskOutput: tool("Read a background job's output."),
    TaskStop: tool("Stop a background job."),
    ListMcpResourcesTool: tool("List the resources of MCP servers."),
    ReadMcpResourceTool: tool("Read a resource of an MCP server."),
    ReadMcpResourceDirTool: tool("List a directory resource of an MCP server."),
    RefreshMcpTools: tool("Reload the tool lists of MCP servers."),
    WaitForMcpServers: tool("Wait for MCP servers to connect."),
    LSP: tool("Query a language server about a file."),
    Artifact: tool("Publish, read or change a hosted page."),
    ClaudeDesign: tool("Use Claude Design."),
    Projects: tool("Read, upload or delete a document of a hosted project."),
    RemoteTrigger: tool("List, change or run a remote trigger."),
    PushNotification: tool("Send the user a push notification."),
    ReadNotifications: tool("Read pending notifications."),
    SendUserMessage: tool("Message the user."),
    SendUserFile: tool("Send the user a file."),
    SendFeedback: tool("Send feedback about the session."),
    ShareOnboardingGuide: tool("Share an onboarding guide."),
    ShowOnboardingRolePicker: tool("Ask the user to choose a role."),
    OfferChromeSetup: tool("Offer to connect the user's browser."),
    propose_skills: tool("Propose new or changed skills."),
    SetGoal: tool("Set the condition that completes the task."),
    SubagentHandback: tool("Return a subagent's result."),
    EndConversation: tool("End the conversation."),
  },
  codex: {
    Bash: tool("Run a shell line.", "command"),
    apply_patch: tool("Add, change, move or delete the files in paths.", "command", "paths"),
    view_image: tool("Read an image file.", "path"),
    update_plan: tool("Replace the plan."),
    get_goal: tool("Read the goal."),
    create_goal: tool("Set a goal."),
    update_goal: tool("Change the goal."),
    request_user_input: tool("Ask the user."),
    request_user_input_async: tool("Ask the user, and carry on."),
    send_message_to_user_async: tool("Message the user, and carry on."),
    list_mcp_resources: tool("List the resources of MCP servers."),
    list_mcp_resource_templates: tool("List the resource templates of MCP servers."),
    read_mcp_resource: tool("Read a resource of an MCP server."),
    list_agent_models: tool("List the models that a subagent can use."),
    spawn_agent: tool("Start a subagent."),
    // Codex joins a tool's namespace and name with nothing between them.
    multi_agent_v1wait_agent: tool("Wait for subagents."),
    multi_agent_v1close_agent: tool("Close a subagent."),
    collaborationspawn_agent: tool("Start a subagent."),
    collaborationfollowup_task: tool("Give a subagent another task."),
    collaborationsend_message: tool("Message another agent."),
    collaborationinterrupt_agent: tool("Interrupt a subagent."),
    collaborationlist_agents: tool("List the agents."),
    collaborationwait_agent: tool("Wait for subagents."),
    clockcurr_time: tool("Read the time."),
    clocksleep: tool("Pause."),
  },
  gemini: {
    read_file: tool("Read a file.", "file_path"),
    read_many_files: tool("Read the files that match patterns."),
    replace: tool("Change part of a file.", "file_path"),
    write_file: tool("Create or replace a file.", "file_path"),
    list_directory: tool("List a folder.", "dir_path"),
    glob: { ...tool("Find files by name.", "pattern"), directoryArgument: "dir_path" },
    grep_search: { ...tool("Search in files.", "pattern"), directoryArgument: "dir_path" },
    run_shell_command: { ...tool("Run a shell line.", "command"), directoryArgument: "dir_path" },
    list_background_processes: tool("List background jobs."),
    read_background_output: tool("Read a background job's output."),
    web_fetch: tool("Fetch the pages that a prompt names."),
    google_web_search: tool("Search the web.", "query"),
    get_internal_docs: tool("Read Gemini CLI's own manual."),
    list_mcp_resources: tool("List the resources of MCP servers."),
    read_mcp_resource: tool("Read a resource of an MCP server."),
    invoke_agent: tool("Start a subagent.", "agent_name", "prompt"),
    complete_task: tool("End a subagent's task."),
    update_topic: tool("Tell the user what it is working on."),
    write_todos: tool("Replace the to-do list."),
    activate_skill: tool("Load a skill."),
    ask_user: tool("Ask the user."),
    enter_plan_mode: tool("Start planning."),
    exit_plan_mode: tool("Present a plan."),
    tracker_create_task: tool("Add a task to the tracker."),
    tracker_update_task: tool("Change a task."),
    tracker_get_task: tool("Read a task."),
    tracker_list_tasks: tool("List the tracker's tasks."),
    tracker_add_dependency: tool("Make one task depend on another."),
    tracker_visualize: tool("Draw the tracker's tasks as a tree."),
  },
  cursor: {
    Shell: tool("Run a shell line.", "command"),
    WriteShellStdin: tool("Type into a running command. The text is not shown."),
    Read: tool("Read a file.", "file_path"),
    ReadLints: tool("Read a file's diagnostics."),
    Write: tool("Create or change a file.", "file_path"),
    Delete: tool("Delete a file.", "file_path"),
    List: tool("List a folder."),
    Grep: { ...tool("Search in files."), directoryArgument: "file_path" },
    Fetch: tool("Fetch a page.", "url"),
    WebFetch: tool("Fetch a page."),
    WebSearch: tool("Search the web."),
    ListMcpResources: tool("List the resources of MCP servers."),
    FetchMcpResource: tool("Read or download a resource of an MCP server."),
    ComputerUse: tool("Use the mouse and keyboard. The actions are not shown."),
    RecordScreen: tool("Record the screen."),
    Task: tool("Start a subagent."),
  },
};

/** The host's catalog file. */
export function hostCatalog(host: HostName): string {
  const lines = Object.entries(HOST_TOOLS[host]).map(([name, { description, required = [] }]) => {
    const args = required.length > 0 ? `, required_args: [${required.join(", ")}]` : "";
    return `  - { name: ${name}, description: ${JSON.stringify(description)}${args} }\n`;
  });
  return `agent: ${host}\ncapabilities:\n${lines.join("")}`;
}
