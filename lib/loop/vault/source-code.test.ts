import { expect, test } from "vitest";
import { Vault } from "./vault";

const hide = (value) => new Vault().hide(value);

const SOURCE_CODE = [
  "function login(user: string, password: string) {}\nuser.toString()",
  "logger.info(user.email)",
  "interface Login {\n  password: string;\n  token: string | undefined;\n  host: string;\n}",
  "type Options = { credentials: { user: string; pin: number } };",
  "const token = await getToken(user);\nconst secret = new Secret();",
  "const password = process.env.DB_PASSWORD;",
  "create({\n  password: req.body.password,\n  token: accessToken,\n});",
  'const token = randomBytes(32).toString("hex");',
  "if (password === other) return;",
  "const server = http.createServer(app);",
  "this.store.save(req.user.email); Object.is(a, b); items.at(-1); currentUser.profile.name",
  "def login(user: str, password: Optional[str] = None) -> bool:\n    self.password = password",
  "if not password:\n    raise ValueError(message)",
  'password = input("Password: ")\ntoken = os.environ["API_TOKEN"]',
  "connect(host=host, password=password)",
  "logging.info(message)",
  "fn login<'a>(password: &'a str, tokens: Vec<Token>) -> Token {\n    Token::new(password)\n}",
  "pub struct Login {\n    pub password: SecretString,\n    token: Option<String>,\n}",
  'password := r.FormValue("password")',
  "fun login(password: String?) {}",
  "String password = reader.readLine();",
  "password:\n  type: string\nuser:\n  type: string",
  "export interface Session {\n  cookies: Cookie[];\n  psk: NodeJS.ArrayBufferView;\n  credentials: Credentials;\n}",
  "def __init__(self, password_mgr=None):\n    user, password = _split(userinfo)\n    token = line[start:end]",
  "src/a.py:3:def connect(self):\nsrc/a.py:4:    sock = wrap(sock, server_hostname=host)",
  "class Login(val token: Token? = null)\nfn open(secret: impl AsRef<str>) {}",
  "class Login(BaseModel):\n    password: str  # plain\n    credentials: Credentials",
  "char[] secret = new char[16];\ntoken = undefined;",
  "CREATE TABLE users (password VARCHAR(255) NOT NULL)",
  "class Client:\n    def close(self):\n        self.af = self.local_hostname",
];

test.each(SOURCE_CODE)("shows the source code %j", (code) => {
  expect(hide(code)).toBe(code);
});

test.each(SOURCE_CODE.slice(0, 3))("shows %j inside JSON text", (code) => {
  expect(hide(JSON.stringify({ code }))).toBe(JSON.stringify({ code }));
});

test.each([
  'const password = "%";',
  "const password =\n  '%';",
  'function login(password: string = "%") {}',
  'password: Optional[str] = "%"',
  'password = os.getenv("DB_PASSWORD", "%")',
  'const token = process.env.TOKEN || "%";',
  'password = SecretStr("%")',
  'token = decode_token(\n  "%",\n)',
  'if (password === "%") return;',
  'let password: &\'static str = "%";',
  'const server = createServer({ password: "%" });',
  String.raw`{"code":"const token: string = \"%\";\n"}`,
  "password: %",
  "Password = %",
  "user: ana, password: %, port: 1",
  "private token: %",
  "export PASSWORD=%",
  "a<password>%</password>",
  'const password = process.env.PASSWORD\n  ?? "%";',
  'password = """%"""',
  'const dsn = "User=app;Password=%;";',
  "const port = 1; // password: %, for now",
  "2026-01-01 12:00:01 function login failed password=%",
  "if not working use password: %",
  "def connect():\n    return load(path)\n\n[database]\npassword = %\n",
  "function deploy() {\n  PASSWORD=%;\n}",
])("hides the value in %j", (template) => {
  for (const secret of ["swordfish", "Hunter2", "mysecret"]) {
    expect(hide(template.replace("%", secret))).toBe(template.replace("%", "SECRET_1"));
  }
});

test.each([
  ['password = "string"', 'password = "SECRET_1"'],
  ["const pin = 4711;", "const pin = SECRET_1;"],
  ["password: Winter(2024)x", "password: SECRET_1"],
  ["password: string4ever", "password: SECRET_1"],
  ["password: new secret", "password: SECRET_1"],
  ['let host: string = "db01";', 'let host: string = "HOSTNAME_1";'],
  ["PING shop.example.info(203.0.113.9)", "PING HOSTNAME_1(IP_ADDRESS_1)"],
  ["see example.com(ours), evil.ru(bad) and logger.acme.cloud", "see HOSTNAME_1(ours), HOSTNAME_2(bad) and HOSTNAME_3"],
  ["version 2 runs on 10.0.0.5", "version 2 runs on IP_ADDRESS_1"],
  ["Deploy version 4.2.1.0 to 10.0.0.5", "Deploy version 4.2.1.0 to IP_ADDRESS_1"],
  ["release 203.0.113.9, server 10.0.0.5", "release IP_ADDRESS_1, server IP_ADDRESS_2"],
  ["conversion: 10.0.0.5", "conversion: IP_ADDRESS_1"],
])("hides %j as %j", (text, expected) => expect(hide(text)).toBe(expected));

test.each([
  ["Server=localhost;Password=%;", "MyPassword"],
  ["Config(user=app, password=%, port=1)", "changeMePassword"],
  ["{user: app, secret: %}", "topSecret"],
  ["PASSWORD=%", "this.Is4Me!"],
  ["password: %", "correct.horse(battery)"],
  ["password: %", "ab()cd12"],
  ["password: %", "int)9x"],
  ["import { a } from 'b';\n  password: %", "jl}mkup#%Sq"],
  ['password = SecretStr("%")', "my_password"],
  ['password = SecretStr("%")', "пароль"],
  ['const secret = Buffer.from("%");', "SUPER_SECRET"],
  ["const secret = `%`;", "\nfirst\nsecond"],
  ["const token = await login({ password: % });", "hunter2"],
  ["a<password>%</password>", "\n  hunter2\n"],
])("hides a secret that resembles code in %j: %j", (template, secret) => {
  expect(hide(template.replace("%", secret))).toBe(template.replace("%", "SECRET_1"));
});

test.each([
  "Downloading firmware from %",
  "Pushed the new version to %",
  "Address  Version\n%  4",
  "Server version %:8080",
])("hides the address in %j", (template) => {
  expect(hide(template.replace("%", "10.0.0.5"))).toBe(template.replace("%", "IP_ADDRESS_1"));
});

test.each(["ssh myServer.acme.cloud", "dial args.acme.dev:443", "api.acme.cloud(5432)"])(
  "hides the host in %j",
  (text) => expect(hide(text)).not.toContain("acme"),
);

test.each([
  "Upgraded the version to 4.2.1.0",
  "Upgraded the driver to version 4.2.1.0",
  "Changed the version from 4.2.1.0 to 4.3.0.0; firmware: 1.2.3.4",
  '[assembly: AssemblyVersion("1.0.0.0")] <Version>2.0.0.0</Version> Version=4.0.0.0',
  '{"driver_version": "4.2.1.0", "release": "1.2.3.4"}',
  { driverVersion: "4.2.1.0", versions: ["1.2.3.4"], build: "5.0.0.1" },
])("shows the version in %j", (value) => expect(hide(value)).toEqual(value));
