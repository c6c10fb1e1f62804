package dev.darban.local.lambda;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.net.URLConnection;

/** Polls the Runtime API inside a JVM build of a function, as AWS's own client does on Linux alone. */
public final class JvmRuntime {
    private static final String API = "http://" + System.getenv("AWS_LAMBDA_RUNTIME_API") + "/2018-06-01/runtime/";

    private JvmRuntime() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Class<?> contextType = Class.forName("com.amazonaws.services.lambda.runtime.Context");
        Class<?> handlerType = Class.forName("io.quarkus.amazon.lambda.runtime.QuarkusStreamHandler");
        Object handler = handlerType.getConstructor().newInstance();
        Method handle = handlerType.getMethod("handleRequest", InputStream.class, OutputStream.class, contextType);
        try {
            while (true) {
                serveOne(handler, handle, contextType);
            }
        } catch (IOException hostIsGone) {
            System.exit(0);
        }
    }

    private static void serveOne(Object handler, Method handle, Class<?> contextType)
            throws IOException, IllegalAccessException {
        URLConnection next = open("invocation/next");
        ByteArrayOutputStream result = new ByteArrayOutputStream();
        String outcome = "/response";
        try (InputStream event = next.getInputStream()) {
            long deadline = next.getHeaderFieldLong("Lambda-Runtime-Deadline-Ms", 0);
            Object context = Proxy.newProxyInstance(
                    contextType.getClassLoader(),
                    new Class<?>[] {contextType},
                    (proxy, method, unused) -> method.getName().equals("getRemainingTimeInMillis")
                            ? (int) (deadline - System.currentTimeMillis())
                            : null);
            handle.invoke(handler, event, result, context);
        } catch (InvocationTargetException e) {
            System.out.println(e.getCause());
            outcome = "/error";
        }
        URLConnection answer = open("invocation/" + next.getHeaderField("Lambda-Runtime-Aws-Request-Id") + outcome);
        answer.setDoOutput(true);
        result.writeTo(answer.getOutputStream());
        answer.getInputStream().close();
    }

    private static URLConnection open(String path) throws IOException {
        return URI.create(API + path).toURL().openConnection();
    }
}
