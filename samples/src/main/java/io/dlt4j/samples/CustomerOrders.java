package io.dlt4j.samples;

import static io.dlt4j.expression.Expressions.count;

import io.dlt4j.expression.NumberValue;
import io.dlt4j.expression.Table;
import io.dlt4j.transforms.flow.Catalog;
import io.dlt4j.transforms.flow.Flow;
import io.dlt4j.transforms.flow.FlowNode;
import io.dlt4j.transforms.flow.FlowRun;
import io.dlt4j.transforms.flow.NodeInputs;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A flow over a catalog, which sums up the orders of valuable customers. Only the credentials name the engine. */
final class CustomerOrders implements Sample {
    record Customer(long customerId, String name, long lifetimeValue) {}

    record Order(long orderId, long customerId, long amount) {}

    private static final List<Customer> CUSTOMERS = List.of(
            new Customer(10, "Harbour Books", 4500),
            new Customer(11, "Corner Cafe", 1000),
            new Customer(12, "Hill Farm", 1300));

    private static final List<Order> ORDERS = List.of(
            new Order(1, 10, 1000),
            new Order(2, 10, 1500),
            new Order(3, 10, 800),
            new Order(4, 10, 1200),
            new Order(5, 11, 1000),
            new Order(6, 12, 600),
            new Order(7, 12, 700));

    private static final Flow FLOW = Flow.of(
            FlowNode.of("create_customers", in -> CUSTOMERS).outputs("customers"),
            FlowNode.of("create_orders", in -> ORDERS).outputs("orders"),
            FlowNode.of("keep_valuable", CustomerOrders::valuable)
                    .inputs("customers")
                    .parameters("threshold")
                    .outputs("valuable"),
            FlowNode.of("join", in -> in.table("valuable").join(in.table("orders"), "customer_id"))
                    .inputs("valuable", "orders")
                    .outputs("valuable_orders"),
            FlowNode.of("sum_up", CustomerOrders::statistics)
                    .inputs("valuable_orders")
                    .outputs("order_statistics"));

    private final String url;

    CustomerOrders(String url) {
        this.url = url;
    }

    @Override
    public void run(Path data, Path work, PrintStream out) throws IOException {
        Path file = Files.copy(data.resolve("customer-orders/catalog.yaml"), work.resolve("catalog.yaml"));
        Files.writeString(work.resolve("credentials.yaml"), "warehouse: " + url + "\n");

        out.println(FLOW.toMermaid());
        try (Catalog catalog = Catalog.read(file)) {
            FlowRun run = FLOW.run(catalog, Map.of("threshold", 1000));
            out.println(run.relation("order_statistics").orderBy("customer_id"));
        }
    }

    private static Table valuable(NodeInputs in) {
        Table customers = in.table("customers");
        return customers.filter(customers.number("lifetime_value").gt(in.parameter("threshold", Long.class)));
    }

    private static Table statistics(NodeInputs in) {
        Table orders = in.table("valuable_orders");
        NumberValue amount = orders.number("amount");
        return orders.groupBy("customer_id", "name")
                .aggregate(
                        count().as("count"),
                        amount.mean().as("mean"),
                        amount.min().as("min"),
                        amount.max().as("max"));
    }
}
