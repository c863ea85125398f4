const vscode = require("vscode");

/** @param {import("vscode").ExtensionContext} context */
exports.activate = (context) => {
  const factory = vscode.debug.registerDebugAdapterDescriptorFactory("heddle", {
    createDebugAdapterDescriptor: (session) =>
      new vscode.DebugAdapterExecutable(
        vscode.workspace.getConfiguration("heddle").get("path", "heddle"),
        ["dap"],
        { cwd: session.workspaceFolder?.uri.fsPath },
      ),
  });
  context.subscriptions.push(factory);
};
