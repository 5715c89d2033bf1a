//go:build window && linux

package windowtest_test

import (
	"fmt"
	"strings"
	"testing"

	"sqlqueryagent/backend/internal/testing/llmtest"
	"sqlqueryagent/backend/internal/testing/servers"
)

func TestMySQLIsTypedInAndVerifiedByAPrivateAuthority(t *testing.T) {
	server := servers.MariaDB(t)
	const sales = "CREATE TABLE sales (amount DECIMAL(9, 2)); INSERT INTO sales VALUES (1.25), (2)"
	if err := server.Exec(sales); err != nil {
		t.Fatal(err)
	}
	model := llmtest.NewServer(t, llmtest.Query("SELECT sum(amount) FROM sales"), llmtest.Text("That is all of it."))
	desktop := desktopWith(t, model)
	w := desktop.Launch()
	w.Click("Connect to a server")

	silent, called := servers.Silent(t)
	w.Fill("Address", fmt.Sprintf("mysql://reader@localhost:%d/shop?sslmode=verify-full", silent))
	w.Press("Return")
	w.WaitForAll(":focus", "")
	w.Click("Test")
	<-called
	w.Click("Cancel")
	w.WaitForAll(dialog + " :is([role=status], .notice)")

	w.Fill("Port", fmt.Sprint(server.Port))
	w.Fill("Password", servers.Password)
	w.Click("Test")
	w.WaitFor(dialog, "could not prove who it is")
	w.Click("Choose")
	w.Choose("Choose the server’s certificate", server.Authority)
	w.WaitFor(dialog+" input", server.Authority)
	w.Click("Test")
	w.WaitFor(dialog, "shows this account 1 table. The connection is encrypted.")
	w.Click("Connect")
	w.WaitFor(tables, "sales\n2")
	w.Quit()

	w = desktop.Launch()
	w.WaitFor(tables, "sales")
	w.Ask("What is the total?")
	w.WaitForAll(figures, "3.25")
	w.Quit()
	if prompt := model.Requests()[0].Body; !strings.Contains(prompt, "a MySQL database") {
		t.Errorf("the prompt does not name the dialect: %s", prompt)
	}
	wantInNoFile(t, desktop.Home, "s3cr")
}
